// The plain dialect: read N, E, S or W, drive one cell, print x,y. It cannot stop in mid-move.
// Wired like the framed sketch. A front sensor on A1, if there is one, keeps it out of walls.
const int CELL_MS = 900, TURN_MS = 400, SPEED = 150, MOTOR_PINS[] = {4, 5, 6, 7, 8, 9};
int x = 0, y = 0, heading = 0;

void power(int speed, int ms) { analogWrite(5, speed); analogWrite(6, speed); delay(ms); }
void go(bool ahead, int ms) { digitalWrite(8, ahead); digitalWrite(9, !ahead); power(SPEED, ms); power(0, 150); }
void setup() { Serial.begin(9600); for (int pin : MOTOR_PINS) pinMode(pin, OUTPUT); digitalWrite(4, HIGH); pinMode(A1, INPUT_PULLUP); }

void loop() {
  int letter = Serial.read();
  if (letter != 'N' && letter != 'E' && letter != 'S' && letter != 'W') return;
  for (; "NESW"[heading] != letter; heading = (heading + 1) % 4) go(false, TURN_MS);
  if (digitalRead(A1)) { go(true, CELL_MS); x += (letter == 'E') - (letter == 'W'); y += (letter == 'N') - (letter == 'S'); }
  Serial.println(String(x) + "," + y);
}
