// Invariants:
// - The wheels start only for the next command of the current session, or for a letter typed after
//   MANUAL, and only while the robot knows where it is.
// - A repeat of the last command gets the last reply again and does nothing else.
// - "!!" halts the wheels, whatever came before it.
// - No input overruns a buffer.
#include "protocol.h"

#include <Arduino.h>

#include "drive.h"

namespace protocol {
namespace {

const unsigned long BUSY_EVERY_MS = 500;
const size_t LONGEST_LINE = 63;
const char DIRECTIONS[] = "NESW";

char line[LONGEST_LINE + 1];
size_t length;
bool spoilt, halfAStop;

uint16_t session;  // 0 for none: real ones start at 1
uint16_t sequence;
char reply[32];
bool manual, placed, moving;
unsigned long lastBusy;

// Python's binascii.crc_hqx(text, 0xFFFF).
uint16_t checksum(const char *text) {
  uint16_t crc = 0xFFFF;
  for (; *text; text++) {
    uint16_t top = (crc >> 8) ^ *text;
    top ^= top >> 4;
    crc = (crc << 8) ^ (top << 12) ^ (top << 5) ^ top;
  }
  return crc;
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

// The take functions step over what they recognise.
bool take(const char *&text, const char *word) {
  if (strncmp(text, word, strlen(word)) != 0) return false;
  text += strlen(word);
  return true;
}

bool takeNumber(const char *&text, long &number) {
  int digits = 0;
  for (number = 0; isdigit(*text) && digits < 5; digits++) number = number * 10 + (*text++ - '0');
  return digits > 0;
}

bool takeCoordinate(const char *&text, long &number) {
  bool negative = take(text, "-");
  if (!takeNumber(text, number)) return false;
  if (negative) number = -number;
  return true;
}

// 0 to 3 for a text that is one direction's letter, otherwise -1.
int directionOf(const char *text) {
  const char *found = strlen(text) == 1 ? strchr(DIRECTIONS, *text) : nullptr;
  return found ? found - DIRECTIONS : -1;
}

void say(const char *text) {
  Serial.write('\n');  // closes any fragment that the host is holding
  Serial.print(text);
  Serial.write('\n');
}

void sayFrame(unsigned toSession, unsigned toSequence, const char *body) {
  char frame[LONGEST_LINE + 1];
  int end = snprintf(frame, sizeof frame, "@%u %u %s", toSession, toSequence, body);
  snprintf(frame + end, sizeof frame - end, "*%u", unsigned(checksum(frame)));
  say(frame);
}

void answer(const char *body) {
  strcpy(reply, body);
  sayFrame(session, sequence, reply);
}

void report() {
  char text[sizeof reply];
  drive::Cell cell = drive::cell();
  snprintf(text, sizeof text, manual ? "%ld,%ld" : "OK %ld %ld", cell.x, cell.y);
  manual ? say(text) : answer(text);
}

void reportWalls() {
  char text[] = "WALLS ????";
  for (int direction = 0; direction < 4; direction++) text[6 + direction] = drive::wall(direction);
  answer(text);
}

void placeOn(drive::Cell cell) {
  drive::place(cell);
  placed = true;
  report();
}

void start(int direction) {
  moving = true;
  strcpy(reply, "BUSY");
  lastBusy = millis();
  drive::start(direction);
}

void halt() {
  drive::halt();
  if (moving) strcpy(reply, "ERR LOST");  // what a repeat of the broken move will be told
  moving = placed = false;
}

bool isPlace(const char *text, drive::Cell &cell) {
  return take(text, "PLACE ") && takeCoordinate(text, cell.x) && take(text, " ") &&
         takeCoordinate(text, cell.y) && !*text;
}

void execute(const char *body) {
  drive::Cell cell;
  const char *letter = body;
  int direction = take(letter, "MOVE ") ? directionOf(letter) : -1;
  if (isPlace(body, cell)) placeOn(cell);
  else if (direction < 0 && !equal(body, "WHERE") && !equal(body, "SENSE")) answer("ERR BAD");
  else if (!placed) answer("ERR LOST");
  else if (direction >= 0) start(direction);
  else if (equal(body, "SENSE")) reportWalls();
  else report();
}

void readFrame(uint16_t itsSession, uint16_t itsSequence, const char *body) {
  if (equal(body, "HI") && itsSequence == 0) {
    halt();
    session = itsSession;
    sequence = 0;
    manual = false;
    answer(drive::hasSensors() ? "HI 1 SENSE" : "HI 1");
  } else if (itsSession != session) {
    sayFrame(itsSession, itsSequence, "ERR NOSESSION");
  } else if (itsSequence == sequence) {
    sayFrame(session, sequence, reply);
  } else if (itsSequence != uint16_t(sequence + 1) || moving) {
    sayFrame(itsSession, itsSequence, "ERR SEQ");
  } else {
    sequence = itsSequence;
    execute(body);
  }
}

void checkFrame(char *star) {
  *star = '\0';
  const char *text = line, *tail = star + 1;
  long itsSession, itsSequence, check;
  bool wellFormed = take(text, "@") && takeNumber(text, itsSession) && take(text, " ") &&
                    takeNumber(text, itsSequence) && take(text, " ") &&
                    takeNumber(tail, check) && !*tail;
  if (!wellFormed || itsSession < 1 || itsSession > 0xFFFF || itsSequence > 0xFFFF) return;
  if (check == checksum(line)) readFrame(itsSession, itsSequence, text);
}

void readLine() {
  if (char *star = strchr(line, '*')) {
    checkFrame(star);
  } else if (equal(line, "MANUAL")) {
    halt();
    session = 0;
    manual = true;
    placeOn({0, 0});
  } else if (manual && directionOf(line) >= 0 && !moving) {
    placed ? start(directionOf(line)) : say("ERR LOST");
  }
}

void clearLine() {
  length = 0;
  spoilt = false;
}

}  // namespace

void receive(char character) {
  bool stop = character == '!' && halfAStop;
  halfAStop = character == '!' && !stop;
  if (stop) {
    halt();
    clearLine();
    say("STOPPED");
  } else if (character == '\n' || character == '\r') {
    line[length] = '\0';
    if (!spoilt) readLine();
    clearLine();
  } else if (character >= ' ' && character <= '~' && length < LONGEST_LINE) {
    line[length++] = character;
  } else {
    spoilt = true;
  }
}

void tick() {
  if (!moving) return;
  if (drive::advance()) {
    moving = false;
    report();
  } else if (millis() - lastBusy >= BUSY_EVERY_MS && !manual) {
    lastBusy = millis();
    answer("BUSY");
  }
}

}  // namespace protocol
