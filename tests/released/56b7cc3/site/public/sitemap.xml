<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://example.org/tides/</loc></url>
<url><loc>https://example.org/tides/docs/guide/reading.html</loc></url>
<url><loc>https://example.org/tides/docs/ports.html</loc></url>
</urlset>
