"""All that differs between the programs that call the generator: one module for each."""
