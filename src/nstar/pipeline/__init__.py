"""The stages of the workflow: config, plan, jobs, tables and claims."""
