<template>
  <h1>The home page</h1>
  <RouterLink to="/blog/first">Read on</RouterLink>
</template>

<style scoped>
h1 { color: teal; }
</style>
