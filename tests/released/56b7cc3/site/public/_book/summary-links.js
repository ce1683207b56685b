addEventListener("DOMContentLoaded", () => {for(const summary of document.querySelectorAll("main summary:has(a[href])")) {const links=document.createElement("p");
for(const link of summary.querySelectorAll("a[href]")) {if(link.matches(".heading-link")) {summary.after(link);
continue;
}
const copy=(link.cloneNode(true));
copy.removeAttribute("id");
links.append(copy," ");
link.removeAttribute("href");
}
if(!links.hasChildNodes())continue;
const content=summary.parentElement?.querySelector(":scope > .details-content");
if(content)content.prepend(links);
else summary.after(links);
}
});
