/* One block that runs from any page boundary: kernel() first, then its helpers and constants.
   It is padded to whole pages, so that making it executable exposes nothing else. */
ENTRY(kernel)
SECTIONS {
  .text 0 : {
    *(.text.kernel) *(.text .text.*) *(.rodata .rodata.*)
    . = ALIGN(CONSTANT(MAXPAGESIZE));
  }
  .data : { *(.data .data.* .bss .bss.* COMMON) }
  /DISCARD/ : { *(.eh_frame .note.* .comment) }
}
ASSERT(SIZEOF(.data) == 0, "a kernel can have no writable data and no table of addresses")
