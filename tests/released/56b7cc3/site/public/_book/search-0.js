rbSite.index[0] = { count: 1, pages: [
["index.html","Tide tables",[["tide-tables","Tide tables","Start with the guide.\nWelcome aboard."]]],
["docs/guide/reading.html","Reading a table",[["reading-a-table","Reading a table","Find the day, and then the port."],["heights","Heights","They are in metres, as in the data."]]],
["docs/ports.html","Ports",[["ports","Ports","Each port has its own offset.\ntides --port north"]]],
] };
