"""The computation behind each result, as steps. Nothing runs until a trace is requested."""
