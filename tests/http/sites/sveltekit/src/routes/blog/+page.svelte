<h1>All posts</h1>
<a href="/blog/first">Read on</a>
