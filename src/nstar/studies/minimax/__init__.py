"""The worked examples of Krishnamurthy's lecture on minimax theory."""
