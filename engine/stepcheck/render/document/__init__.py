"""A checked script as a document: what is said and in which order, for any format to set."""
