// An Arduino sketch for five steppers on the centres of a 3x3x3, with step and direction drivers.
// It reads one move on each line, such as R, R' or R2, makes it, and answers "ok". A line with "!"
// stops it. rigs/five-motor-sketch.ini is its rig file.

const char FACES[] = "RLFBD";
const int STEP_PINS[] = {2, 3, 4, 5, 6};
const int DIR_PINS[] = {7, 8, 9, 10, 11};  // high is clockwise, as seen from that face
const int ENABLE_PIN = 12;                 // low switches the drivers on
const int QUARTER_STEPS = 50;
const int STEP_US = 2000;
const int SETTLE_MS = 20;

char line[8];
unsigned length = 0;

void setup() {
  digitalWrite(ENABLE_PIN, HIGH);
  pinMode(ENABLE_PIN, OUTPUT);
  for (int motor = 0; FACES[motor]; motor++) {
    pinMode(STEP_PINS[motor], OUTPUT);
    pinMode(DIR_PINS[motor], OUTPUT);
  }
  Serial.begin(115200);
  Serial.println("ready");
}

// Returns false if a stop cuts the turn short.
bool turn(int motor, bool clockwise, int quarters) {
  digitalWrite(ENABLE_PIN, LOW);
  digitalWrite(DIR_PINS[motor], clockwise);
  for (int step = 0; step < quarters * QUARTER_STEPS; step++) {
    delayMicroseconds(STEP_US / 2);
    if (Serial.peek() == '!') return false;
    digitalWrite(STEP_PINS[motor], HIGH);
    delayMicroseconds(STEP_US / 2);
    digitalWrite(STEP_PINS[motor], LOW);
  }
  delay(SETTLE_MS);
  return true;
}

void obey(const char *command) {
  const char *face = strchr(FACES, command[0]);
  const bool isPrime = strcmp(command + 1, "'") == 0;
  const bool isHalf = strcmp(command + 1, "2") == 0;
  if (strcmp(command, "!") == 0)
    digitalWrite(ENABLE_PIN, HIGH);
  else if (!face || (command[1] && !isPrime && !isHalf))
    Serial.println("unknown move");  // anything but "ok" makes fourfold stop
  else if (turn(face - FACES, !isPrime, isHalf ? 2 : 1))
    Serial.println("ok");
}

void loop() {
  const int next = Serial.read();
  if (next == '\n' || next == '\r') {
    line[length] = '\0';
    if (length) obey(line);
    length = 0;
  } else if (next >= 0 && length < sizeof line - 1) {
    line[length++] = next;
  }
}
