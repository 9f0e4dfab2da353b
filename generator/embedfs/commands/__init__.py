"""One module for each command, and the stages that the commands share."""
