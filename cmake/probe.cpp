// Compiled for the target but never run: its object tells the generator the machine and the ABI.
