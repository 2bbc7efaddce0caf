"""The results folder and its record. Everything is made under work/ and published in one last step."""
