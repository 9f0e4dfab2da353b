# The program without CMake or Meson. In an empty folder: make -f THIS_FILE TREE=FOLDER
here := $(dir $(lastword $(MAKEFILE_LIST)))
repo := $(here)../../..
CXXFLAGS := -std=c++17 -O3 -I$(repo)/runtime -Igenerated
MAKEFLAGS += --no-builtin-rules

app: main.o load_embedfs.o accessor.o generated/assets.embed.o
	$(CXX) $^ -o $@

%.o: $(here)%.cpp
	$(CXX) $(CXXFLAGS) -c $< -o $@

load_embedfs.o: generated/assets.embed.hpp

accessor.o: generated/assets.embed.cpp
	$(CXX) $(CXXFLAGS) -c $< -o $@

probe.o:
	$(CXX) -x c++ -c /dev/null -o $@

$(addprefix generated/assets.embed.,hpp cpp o): generated/assets.embed.stamp ;
generated/assets.embed.stamp: probe.o
	$(repo)/generator/launch generate --cache-dir=bytecode --output-dir generated --probe probe.o \
	  --source-dir $(TREE) NAME assets PATTERNS assets

-include generated/assets.embed.d
