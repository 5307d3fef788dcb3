"""Rules about how parameters are declared, drawn and used."""
