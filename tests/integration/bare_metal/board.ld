/* A Cortex-M with external flash. It has no heap: nothing defines `end` or _sbrk. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 256K
  QSPI (r) : ORIGIN = 0x09000000, LENGTH = 8M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
ENTRY(reset)
SECTIONS {
  .assets : { *(.rodata.embedfs_*_image*) } > QSPI
  .text : { *(.text .text.*) *(.rodata .rodata.*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : { *(.data .data.*) } > RAM AT > FLASH
  .bss : { *(.bss .bss.*) } > RAM
}
