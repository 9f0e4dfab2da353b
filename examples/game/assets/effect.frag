// Change this while the game runs.
precision mediump float;
uniform sampler2D scene;
varying vec2 place;

void main() {
  gl_FragColor = texture2D(scene, place);
}
