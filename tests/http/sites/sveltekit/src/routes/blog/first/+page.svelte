<h1>The first post</h1>
