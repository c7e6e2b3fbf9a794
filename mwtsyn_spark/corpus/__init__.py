"""From files to sentences of integer word ids."""
