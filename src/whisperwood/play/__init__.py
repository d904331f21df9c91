"""Running a game: ask the council, advance the world, save, replay."""
