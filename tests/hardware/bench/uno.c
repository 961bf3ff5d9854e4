/* An ATmega328P under simavr, with its UART on standard input and output. uno.py calls this. */
#include <poll.h>
#include <unistd.h>

#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

static avr_t *avr;
static int accepting, traffic, serial_out;

static avr_irq_t *uart(int which) { return avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), which); }

static void transmit(avr_irq_t *irq, uint32_t value, void *unused) {
  unsigned char byte = value;
  traffic += write(serial_out, &byte, 1) == 1;
}

static void flow(avr_irq_t *irq, uint32_t value, void *on) {
  if (value) accepting = on != NULL;
}

int power_on(const char *path) {
  static elf_firmware_t firmware;
  serial_out = dup(1);
  dup2(2, 1); /* simavr's own messages must stay off the serial line */
  if (elf_read_firmware(path, &firmware)) return -1;
  firmware.frequency = 16000000;
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  uint32_t no_echo_or_sleep = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_echo_or_sleep);
  avr_irq_register_notify(uart(UART_IRQ_OUTPUT), transmit, NULL);
  avr_irq_register_notify(uart(UART_IRQ_OUT_XON), flow, &accepting);
  avr_irq_register_notify(uart(UART_IRQ_OUT_XOFF), flow, NULL);
  return 0;
}

/* Runs with these levels on A0 to A3. Returns the bytes that crossed the UART, or -1 on a crash. */
int run(int microseconds, int levels) {
  for (int pin = 0; pin < 4; pin++)
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('C'), pin), levels >> pin & 1);
  traffic = 0;
  struct pollfd serial_in = {0, POLLIN};
  unsigned char byte;
  for (; accepting && poll(&serial_in, 1, 0) > 0 && read(0, &byte, 1) == 1; traffic++)
    avr_raise_irq(uart(UART_IRQ_INPUT), byte);
  for (avr_cycle_count_t end = avr->cycle + 16 * microseconds; avr->cycle < end;)
    if (avr_run(avr) >= cpu_Done) return -1;
  return traffic;
}

int peek(int address) { return avr->data[address]; }
