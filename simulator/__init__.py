"""The maze, the lab in which agents meet it, the window and the commands."""
