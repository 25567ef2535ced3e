"""Formats whose columns have types: SPSS, Stata, SAS, R and Parquet."""
