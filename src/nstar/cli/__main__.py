from nstar.cli.main import main

raise SystemExit(main())
