"""The one inference core: multiply the factors, restrict them to the evidence, and eliminate."""
