// Paths such as /planets/mars exist only here. The server answers them with index.html.
new Vue({
  el: "#app",
  data: { planets: [], visits: 0, path: location.pathname, failure: "" },
  computed: {
    shown() {
      return this.planets.find((planet) => this.pathOf(planet) === this.path);
    },
    globe() {
      const size = `${Math.sqrt(this.shown.radius_km) * 0.8}px`;
      return { width: size, height: size, background: this.shown.colour };
    },
  },
  methods: {
    pathOf(planet) {
      return `/planets/${planet.name.toLowerCase()}`;
    },
    visit(planet) {
      this.path = this.pathOf(planet);
      history.pushState(null, "", this.path);
    },
  },
  async created() {
    addEventListener("popstate", () => (this.path = location.pathname));
    try {
      this.planets = await (await fetch("/planets.json")).json();
      this.visits = (await (await fetch("/api/visits", { method: "POST" })).json()).visits;
    } catch (error) {
      this.failure = error.message;
    }
  },
});
