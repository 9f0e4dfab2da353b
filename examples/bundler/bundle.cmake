# Like a web bundler, writes a folder of files whose names depend on their contents.
set(dist "${CMAKE_ARGV3}")
file(MD5 app.js hash)
string(SUBSTRING ${hash} 0 8 hash)
file(REMOVE_RECURSE "${dist}")
configure_file(app.js "${dist}/_assets/app-${hash}.js" COPYONLY)
file(WRITE "${dist}/index.html" "<script src=\"_assets/app-${hash}.js\"></script>\n")
