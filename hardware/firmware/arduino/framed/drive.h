// What a robot must be able to do. To use another chassis, rewrite drive.cpp; nothing may block.
#pragma once

namespace drive {

struct Cell {
  long x, y;
};

void begin();
void place(Cell cell);      // believe that the robot is on this cell, facing north
void start(int direction);  // begin a move of one cell: 0 north, 1 east, 2 south, 3 west
bool advance();             // carry the move on; true once it is over and cell() is up to date
void halt();                // cut the motors
Cell cell();
bool hasSensors();
char wall(int direction);  // '1' for a wall, '0' for open, '?' for unknown

}  // namespace drive
