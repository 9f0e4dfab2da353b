import { createApp } from "vue";
import { createRouter, createWebHistory, RouterView } from "vue-router";

// Both pages have scoped styles, so Vite gives them a shared chunk whose name starts with "_".
const routes = [
  { path: "/", component: () => import("./Home.vue") },
  { path: "/blog/first", component: () => import("./Post.vue") },
];
createApp(RouterView).use(createRouter({ history: createWebHistory(), routes })).mount("#app");
