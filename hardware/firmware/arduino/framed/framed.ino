// A maze robot that speaks the framed dialect. Pins and calibration are at the top of drive.cpp.
#include "drive.h"
#include "protocol.h"

void setup() {
  drive::begin();
  Serial.begin(115200);
}

void loop() {
  // A byte at a time, so that a flood cannot starve the wheels.
  if (Serial.available()) protocol::receive(Serial.read());
  protocol::tick();
}
