"""betahat is a program, and this package only starts it: `python -m betahat`."""
