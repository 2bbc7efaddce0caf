"""The results folder. Everything is made under work/ and published in one last step."""
