rbSite.markdown[0] = "# Tide tables\n\nStart with [the guide](docs/guide/reading.md).\n";
rbSite.markdown[1] = "---\nredirect_from: old/reading.html\n---\n# Reading a table\n\nFind the day, and then the port.\n\n![A lamp](../lamp.png)\n\n## Heights\n\nThey are in metres, as in [the data](../tides.csv).\n";
rbSite.markdown[2] = "# Ports\n\nEach port has its own offset.\n\n```sh\ntides --port north\n```\n";
