// The robot's end of the framed dialect. It answers on Serial and moves through drive.h.
#pragma once

namespace protocol {

void receive(char character);  // call with each byte that arrives
void tick();                   // call as often as possible

}  // namespace protocol
