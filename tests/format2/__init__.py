"""Files in the formats that came after the first release. They are never made again."""
