"""The methods that rank a query's candidates."""
