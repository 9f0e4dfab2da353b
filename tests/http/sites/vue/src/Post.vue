<template>
  <h1>The first post</h1>
</template>

<style scoped>
h1 { color: navy; }
</style>
