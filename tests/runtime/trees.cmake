# The trees that the runtime's tests embed, made in the build tree: git cannot hold all their names
# on every host.

# For lookups and globs.
function(write_names root)
  foreach(
    top
    a
    .a
    ab
    é
    *
  )
    foreach(middle a ba .a 世)
      foreach(
        name
        a
        b
        ab
        aab
        a.b
        é
        *
      )
        file(WRITE "${root}/tree/${top}/${middle}/${name}" "")
      endforeach()
      file(WRITE "${root}/tree/${top}/${middle}/ba/a/b" "")
    endforeach()
    file(WRITE "${root}/tree/${top}/b" "")
  endforeach()

  string(REPEAT "a" 200 long)
  file(WRITE "${root}/hard/${long}" "")

  foreach(size RANGE 1 130)
    string(RANDOM LENGTH ${size} RANDOM_SEED ${size} text)
    string(SUBSTRING "${long}" 0 ${size} name)
    file(WRITE "${root}/sizes/${name}" "${text}")
  endforeach()
endfunction()

# For compression: three files that shrink and two that do not.
function(write_texts root)
  foreach(word early read unread)
    string(REPEAT "${word} " 5000 text)
    file(WRITE "${root}/${word}.txt" "${text}")
  endforeach()
  file(WRITE "${root}/empty" "")
  string(RANDOM LENGTH 4000 RANDOM_SEED 1 noise)
  file(WRITE "${root}.noise" "${noise}")
  file(ARCHIVE_CREATE OUTPUT "${root}/noise.xz" PATHS "${root}.noise" FORMAT raw COMPRESSION XZ)
endfunction()

# An SQLite database with one table.
function(write_database file)
  find_package(Python3 REQUIRED)
  file(REMOVE "${file}")
  execute_process(
    COMMAND
      "${Python3_EXECUTABLE}" -c
      "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute(sys.argv[2])" "${file}"
      "create table planets as select 'Earth' as name"
    COMMAND_ERROR_IS_FATAL ANY
  )
endfunction()
