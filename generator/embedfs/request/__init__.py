"""Reads what the user wrote (keywords, .embed files, directives) into a Request."""
