// Two DC motors on an L298N or TB6612 driver, steered by timing. The robot turns to face the way,
// drives one cell, and backs out again if it meets a wall.
#include "drive.h"

#include <Arduino.h>

// Wiring
const int LEFT_PINS[] = {5, 4, 7};  // speed (PWM), forward, backward
const int RIGHT_PINS[] = {6, 8, 9};
const int BUMPER_PIN = A0;  // a switch to ground; left unwired, it is never pressed
const int FRONT_PIN = A1, RIGHT_PIN = A2, LEFT_PIN = A3;  // low when they see a wall
#ifndef WALL_SENSORS
#define WALL_SENSORS false
#endif

// Calibration
const int LEFT_SPEED = 150;  // of 255; lower the faster wheel's until the robot drives straight
const int RIGHT_SPEED = 150;
#ifndef CELL_MS
#define CELL_MS 900  // to drive one cell
#endif
#ifndef TURN_MS
#define TURN_MS 400  // to turn a quarter on the spot
#endif
#ifndef REST_MS
#define REST_MS 150  // to come to rest
#endif

namespace drive {
namespace {

enum Phase { RESTING, TURNING, AIMING, DRIVING, RECOILING, REVERSING, ARRIVING };

const unsigned long CELL_US = CELL_MS * 1000UL;
const unsigned long TURN_US = TURN_MS * 1000UL;
const unsigned long REST_US = REST_MS * 1000UL;

Cell here;
int heading, wanted;  // quarter turns clockwise from north
Phase phase;
unsigned long phaseBegan, phaseLength, driven;  // microseconds

// 1 is forward, -1 backward, 0 off.
void spin(const int pins[], int speed, int way) {
  digitalWrite(pins[1], way > 0);
  digitalWrite(pins[2], way < 0);
  analogWrite(pins[0], way ? speed : 0);
}

void enter(Phase next, unsigned long length, int left = 0, int right = 0) {
  spin(LEFT_PINS, LEFT_SPEED, left);
  spin(RIGHT_PINS, RIGHT_SPEED, right);
  phase = next;
  phaseLength = length;
  phaseBegan = micros();
}

void nextPhase(unsigned long elapsed) {
  if (phase == RESTING && wanted != heading) {
    int quarters = (wanted - heading + 4) % 4;
    int way = quarters == 3 ? -1 : 1;
    enter(TURNING, TURN_US * (quarters == 2 ? 2 : 1), way, -way);
  } else if (phase == TURNING) {
    heading = wanted;
    enter(AIMING, REST_US);
  } else if ((phase == RESTING || phase == AIMING) && wall(heading) != '1') {
    enter(DRIVING, CELL_US, 1, 1);
  } else if (phase == DRIVING && elapsed < CELL_US * 2 / 3) {
    driven = elapsed;
    enter(RECOILING, REST_US);
  } else if (phase == DRIVING) {  // a bump this late is the far wall of the new cell
    here.x += (heading == 1) - (heading == 3);
    here.y += (heading == 0) - (heading == 2);
    enter(ARRIVING, REST_US);
  } else if (phase == RECOILING) {
    enter(REVERSING, driven, -1, -1);
  } else {
    enter(ARRIVING, REST_US);
  }
}

}  // namespace

void begin() {
  const int inputs[] = {BUMPER_PIN, FRONT_PIN, RIGHT_PIN, LEFT_PIN};
  for (int pin : inputs) pinMode(pin, INPUT_PULLUP);
  for (int pin : LEFT_PINS) pinMode(pin, OUTPUT);
  for (int pin : RIGHT_PINS) pinMode(pin, OUTPUT);
  halt();
}

void place(Cell cell) {
  here = cell;
  heading = 0;
}

void start(int direction) {
  wanted = direction;
  enter(RESTING, 0);
}

bool advance() {
  unsigned long elapsed = micros() - phaseBegan;
  bool bumped = phase == DRIVING && digitalRead(BUMPER_PIN) == LOW;
  if (elapsed < phaseLength && !bumped) return false;
  if (phase == ARRIVING) return true;
  nextPhase(elapsed);
  return false;
}

void halt() { enter(RESTING, 0); }

Cell cell() { return here; }

bool hasSensors() { return WALL_SENSORS; }

char wall(int direction) {
  int quarters = (direction - heading + 4) % 4;
  if (!hasSensors() || quarters == 2) return '?';
  int pin = quarters == 0 ? FRONT_PIN : quarters == 1 ? RIGHT_PIN : LEFT_PIN;
  return digitalRead(pin) == LOW ? '1' : '0';
}

}  // namespace drive
