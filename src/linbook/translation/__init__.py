"""Keep the catalogues in step with the English: `linbook translations`."""
