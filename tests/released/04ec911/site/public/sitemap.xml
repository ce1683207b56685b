<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://example.org/tides/</loc></url>
<url><loc>https://example.org/tides/docs/</loc></url>
<url><loc>https://example.org/tides/docs/index.md.html</loc></url>
<url><loc>https://example.org/tides/docs/tables.html</loc></url>
<url><loc>https://example.org/tides/.github/CONTRIBUTING.html</loc></url>
</urlset>
