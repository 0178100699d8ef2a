"""Works out what an author need not write, and gives the engine ordinary `Rules`."""
