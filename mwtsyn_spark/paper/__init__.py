"""The methods of Hazem & Daille (LREC 2018)."""
