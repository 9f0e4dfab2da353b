<h1>The home page</h1>
<a href="/blog">Read on</a>
