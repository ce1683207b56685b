const rbPlace=(()=>{const places=new Map();
function remember(){for(const element of document.querySelectorAll("main :is(h2, h3, p, li, pre, tr, summary)")) {const{top,bottom}=element.getBoundingClientRect();
if(bottom <=0||isFolded(element))continue;
const key=Math.random();
places.set(key,{element,top});
history.replaceState({place:key},"");
return;
}
}
addEventListener("popstate", ({ state }) => {const place=places.get(state?.place);
if(!place)return;
places.delete(state.place);
setTimeout(()=> scrollBy(0,place.element.getBoundingClientRect().top - place.top));
});
function isFolded(element){return Boolean(element.closest("details:not([open]) > :not(summary)"));
}
function openSectionsAround(element){let opened=false;
for(let fold=element.closest("details:not([open])"); fold; opened = true) {fold.setAttribute("open", "");
fold=fold.closest("details:not([open])");
}
return opened;
}
function showMatch(range){const element=(range.startContainer.parentElement);
openSectionsAround(element);
CSS.highlights?.set("found", new Highlight(range));
const holder=element.closest("a, summary, pre") ?? element;
if(holder instanceof HTMLElement){if(holder.tabIndex < 0)holder.tabIndex=-1;
holder.focus({preventScroll:true});
}
for(let box=element;box.parentElement;box=box.parentElement){const match=range.getBoundingClientRect();
const edges=box.getBoundingClientRect();
if(match.left < edges.left||match.right > edges.right){box.scrollLeft +=match.left - edges.left - Math.max(0,edges.width - match.width)/ 2;
}
}
scrollBy(0,range.getBoundingClientRect().top - innerHeight / 3);
}
function isFirstVisit(){const[visit]=performance.getEntriesByType("navigation");
return !(visit instanceof PerformanceNavigationTiming)||visit.type==="navigate";
}
return{remember,isFirstVisit,isFolded,openSectionsAround,showMatch};
})();
const rbMatching=(()=>{const ACCENTS=/[\u0300-\u036f]/g;
const MOST=10000;
const HEADINGS="h1, h2, h3, h4, h5, h6";
const BLOCKS=`${HEADINGS}, p, li, pre, td, th, dt, dd, summary, figcaption, div, main`;
const UNSEARCHED=`nav, button, script, style, svg, math, [hidden], .code-block-header`;
function fold(text){const bare=text.replace(/[\u00c0-\u052f\u1e00-\u1fff]/g, (char) => char.normalize("NFD")[0]);
return bare.replace(/[‘’]/g, "'").toLowerCase();
}
function patternOf(word){const chars=[...word].map((char)=> char.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
return chars.join(`${ACCENTS.source}*`);
}
function readPage(){const sections=[{heading:document.title,anchor:"", text: "\n", pieces: [] }];
const main=document.querySelector("main") ?? document.body;
const walker=document.createTreeWalker(main,NodeFilter.SHOW_TEXT);
let lastBlock=null;
while(walker.nextNode()){const node=(walker.currentNode);
const block=node.parentElement?.closest(BLOCKS);
if(!block||node.parentElement?.closest(UNSEARCHED))continue;
if(block !==lastBlock&&block.matches(HEADINGS)){sections.push({heading:block.textContent??"", anchor: block.id, text: "", pieces: [] });
}else if(block !==lastBlock||node.previousSibling?.nodeName==="BR") {sections[sections.length - 1].text +="\n";
}
lastBlock=block;
const section=sections[sections.length - 1];
section.pieces?.push({node,start:section.text.length});
section.text +=block.matches("pre") ? node.data : node.data.replaceAll("\n", " ");
}
return sections;
}
function find(sections,query){const words=fold(query.normalize()).replace(ACCENTS,"").split(/\s+/).filter(Boolean);
if(!words.length)return[];
const phrase=new RegExp(words.map(patternOf).join("\\s+"), "g");
words.sort((a,b)=> b.length - a.length);
const eachWord=words.map((word)=> new RegExp(patternOf(word),"g"));
const matches=[];
for(const section of sections){const text=(section.folded??=fold(section.text));
const has=(pattern)=> text.search(pattern)>=0;
const isInTitle=(word)=>{return fold(section.page?.title??"").search(word) >= 0;
};
const pattern=[phrase,...eachWord].find(has);
const isLoose=pattern !==phrase;
if(!pattern||(isLoose&&!eachWord.every((word)=> has(word)||isInTitle(word))))
continue;
const first=matches.length;
let number=0;
for(const{0:found,index:start}of text.matchAll(pattern)){const match={section,start,end:start + found.length,number:number++,rank:0};
match.rank=rankOf(match,isLoose);
matches.push(match);
if(matches.length > MOST)break;
}
if(section.page)matches[first].rank -=Math.min(number,20)/ 1000;
}
return matches.sort((a,b)=> a.rank - b.rank);
}
function rankOf({section,start,end,number},isLoose){const{heading,text,page}=section;
let rank=2;
if(end <=heading.length&&!text.startsWith("\n")) {rank=(heading===page?.title?0:1)+ 0.5 -(0.5 *(end - start))/ heading.length;
}
if(/\w/.test(text[start - 1] ?? "") && /\w/.test(text[start])) rank += 3;
if(isLoose)rank +=6;
if(page&&number > 0)rank +=12;
return rank;
}
function rangeOf({section,start,end}){const first=section.pieces?.findLast((piece)=> piece.start <=start);
const last=section.pieces?.findLast((piece)=> piece.start < end);
if(!first||!last)return undefined;
const range=new Range();
range.setStart(first.node,start - first.start);
range.setEnd(last.node,end - last.start);
return range;
}
return{MOST,readPage,find,rangeOf};
})();
(()=>{const root=document.documentElement;
const THEME_KEY="ralph-book-theme";
const SHORT_CODE=24;
const READING_LINE=120;
function withStorage(use){try{use(localStorage);
}catch{}
}
withStorage((storage)=>(root.dataset.theme=storage.getItem(THEME_KEY)??""));
function addThemeSwitch(){const tools=document.createElement("div");
tools.className="page-tools";
tools.innerHTML=`<button type="button" class="theme-switch" aria-label="Dark theme">
<svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="8" cy="8" r="6.2"/>
<path d="M8 1.8a6.2 6.2 0 0 1 0 12.4z" fill="currentColor"/></svg></button>`;
const button=tools.children[0];
const system=matchMedia("(prefers-color-scheme: dark)");
const isDark=()=>(root.dataset.theme?root.dataset.theme==="dark" : system.matches);
const showState=()=> button.setAttribute("aria-pressed", String(isDark()));
button.addEventListener("click", () => {const choice=isDark()?"light" : "dark";
root.dataset.theme=choice;
withStorage((storage)=> storage.setItem(THEME_KEY,choice));
showState();
});
system.addEventListener("change", showState);
showState();
const bar=document.querySelector(".page-bar");
if(bar)bar.after(tools);
else document.querySelector(".toc-sidebar")?.prepend(tools);
}
function adjustArticle(){for(const code of document.querySelectorAll("main code:not(pre *)")) {if((code.textContent??"").length <= SHORT_CODE) code.classList.add("unbroken");
}
for(const scroller of document.querySelectorAll("pre, .table-wrapper")) {scroller.setAttribute("tabindex", "0");
}
}
function targetOf(hash){let id=hash.slice(1);
try{id=decodeURIComponent(id);
}catch{}
const bare=id.replace(/^user-content-/, "");
for(const name of id?[id,bare,bare.toLowerCase()]:[]){const target=document.getElementById(name)??document.getElementsByName(name)[0];
if(target)return target;
}
return undefined;
}
function showTarget(){const target=targetOf(location.hash);
if(!target)return;
const wasFolded=rbPlace.openSectionsAround(target);
if(wasFolded||!target.matches(":target")) target.scrollIntoView();
}
function followLinks(){const target=targetOf(location.hash);
if(rbPlace.isFirstVisit()){showTarget();
const landedAt=scrollY;
addEventListener("load", () => {if(scrollY===landedAt)showTarget();
});
}else if(target){rbPlace.openSectionsAround(target);
}
addEventListener("hashchange", () => {if(!history.state?.place)showTarget();
});
addEventListener("click", ({ target: clicked, ctrlKey, metaKey, shiftKey }) => {const link=clicked instanceof Element?clicked.closest("a") : null;
if(!link?.getAttribute("href")?.startsWith("#") || ctrlKey || metaKey || shiftKey) return;
(link.closest(":popover-open"))?.hidePopover();
rbPlace.remember();
if(link.href===location.href)history.pushState(null,"");
setTimeout(showTarget);
});
}
function openSectionsToPrint(){addEventListener("beforeprint", () => {const closed=document.querySelectorAll("details:not([open], .diagram-source)");
const toggle=()=>{for(const fold of closed)fold.toggleAttribute("open");
};
toggle();
addEventListener("afterprint", toggle, { once: true });
});
}
function currentEntry(entries){const shown=entries.filter(({heading})=> !rbPlace.isFolded(heading));
const topOf=(entry)=> entry.heading.getBoundingClientRect().top;
const isAtEnd=scrollY > 0&&scrollY + innerHeight > root.scrollHeight - 2;
if(!isAtEnd)return shown.findLast((entry)=> topOf(entry)< READING_LINE);
const asked=shown.find((entry)=> entry.link.hash===location.hash&&topOf(entry)>=0);
return asked??shown.findLast((entry)=> topOf(entry)< innerHeight);
}
function markCurrent(nav,link){if(link?.hasAttribute("aria-current")) return;
nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
for(const item of nav.querySelectorAll("li")) {item.classList.toggle("is-open", item.contains(link ?? null));
}
if(!link)return;
link.setAttribute("aria-current", "location");
const offset=link.offsetTop - nav.scrollTop;
if(offset < 0||offset > nav.clientHeight - 60){nav.scrollTop=link.offsetTop - nav.clientHeight / 2;
}
}
function followScroll(){const nav=document.querySelector(".toc-sidebar nav:not(.site-tree)");
if(!nav)return;
nav.classList.add("follows-scroll");
const entries=[];
for(const link of nav.querySelectorAll("a")) {const heading=targetOf(link.hash);
if(heading)entries.push({link,heading});
}
const update=()=> markCurrent(nav,currentEntry(entries)?.link);
for(const event of["scroll", "resize", "hashchange"]) addEventListener(event, update);
addEventListener("toggle", update, true);
update();
}
function openMenuAtCurrent(){const menu=document.querySelector(".menu[popover]");
menu?.addEventListener("toggle", () => {if(!menu.matches(":popover-open")) return;
for(const link of menu.querySelectorAll("[aria-current]")) {link.scrollIntoView({block:"center" });
}
});
}
addEventListener("DOMContentLoaded", () => {addThemeSwitch();
adjustArticle();
followLinks();
openSectionsToPrint();
followScroll();
openMenuAtCurrent();
});
})();
addEventListener("DOMContentLoaded", () => {const BATCH=50;
const site=typeof rbSite==="object" && rbSite.canSearch() ? rbSite : undefined;
const label=`Search this ${site ? "site" : "page"}`;
const dialog=document.createElement("dialog");
dialog.className="search";
dialog.ariaLabel="Search";
dialog.innerHTML=`<input type="search" role="combobox" aria-expanded="true"
aria-controls="rb:found" aria-label="${label}" placeholder="${label}" autocomplete="off"
autocapitalize="off" dir="auto">
<ul id="rb:found" role="listbox" aria-label="Matches"></ul><p role="status"></p>`;
const[,list,status]=dialog.children;
const input=(dialog.children[0]);
input.value=site?.arrivalQuery??"";
let sections;
let matches=[];
let chosen=0;
function make(tag,text){return Object.assign(document.createElement(tag),{textContent:text});
}
function snippet({section:{text},start,end}){const lineStart=text.lastIndexOf("\n", start) + 1;
const lineEnd=`${text}\n`.indexOf("\n", end);
let before=text.slice(lineStart,start);
let after=text.slice(end,lineEnd);
if(lineStart===0)after=text.slice(end,end + 120).replace(/\n\s*(?=\S)/, " · ");
if(before.length > 50)before=`…${before.slice(-50)}`;
if(after.length > 90)after=`${after.slice(0, 90)}…`;
return[before,make("mark", text.slice(start, end)), after];
}
function listUpTo(count){for(let index=list.children.length;index < Math.min(count,matches.length);index++){const match=matches[index];
const{heading,page}=match.section;
const names=new Set([page?.title,heading].filter(Boolean));
const item=document.createElement("li");
item.id=`rb:found:${index}`;
item.role="option";
item.dir="auto";
item.append(make("b", [...names].join(" › ")), ...snippet(match));
item.addEventListener("click", () => goTo(index));
list.append(item);
}
}
function choose(index){list.children[chosen]?.setAttribute("aria-selected", "false");
chosen=Math.max(0,Math.min(index,matches.length - 1));
listUpTo(chosen + BATCH);
const item=list.children[chosen];
item?.setAttribute("aria-selected", "true");
item?.scrollIntoView({block:"nearest" });
input.setAttribute("aria-activedescendant", item?.id ?? "");
}
function goTo(index){const match=matches[index];
if(!match)return;
chosen=index;
dialog.close();
if(site)return site.goTo(match,input.value);
const range=rbMatching.rangeOf(match);
if(!range)return;
rbPlace.remember();
history.pushState(null,"", `#${match.section.anchor}`);
rbPlace.showMatch(range);
}
function search(index){if(!sections)return;
matches=rbMatching.find(sections,input.value);
list.replaceChildren();
const number=matches.length > rbMatching.MOST?`Over ${rbMatching.MOST}` : matches.length;
const count=`${number || "No"} ${number === 1 ? "match" : "matches"}`;
status.textContent=input.value.trim()?count:"Arrows choose, Enter goes, Esc closes";
choose(index);
}
async function show(){CSS.highlights?.delete("found");
document.body.append(dialog);
dialog.showModal();
input.select();
status.textContent="Loading…";
try{sections=site?await site.sections():rbMatching.readPage();
}catch{status.textContent="The search index did not load";
return;
}
search(chosen);
const shown=site?.indexOfShown(matches,input.value)??-1;
if(shown >=0)choose(shown);
}
input.addEventListener("input", () => search(0));
input.addEventListener("keydown", async (event) => {if(event.isComposing||!["Enter", "ArrowDown", "ArrowUp", "Escape"].includes(event.key))
return;
event.preventDefault();
if(event.key==="Escape") return dialog.close();
if(event.key !=="Enter") return choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
if(!sections)await site?.sections();
goTo(chosen);
});
list.addEventListener("scroll", () => {const isNearEnd=list.scrollTop + 3 * list.clientHeight > list.scrollHeight;
if(isNearEnd)listUpTo(list.children.length + BATCH);
});
dialog.addEventListener("click", ({ target }) => {if(target===dialog)dialog.close();
});
addEventListener("keydown", (event) => {if(event.key !=="/" || event.ctrlKey || event.metaKey || dialog.open) return;
const{target}=event;
const isField=
target instanceof Element&&target.closest("input, textarea, [contenteditable]");
if(isField&&target !==input)return;
event.preventDefault();
show();
});
const button=document.createElement("button");
button.type="button";
button.className="search-button";
button.innerHTML=`<svg viewBox="0 0 16 16" aria-hidden="true"><circle cx="7" cy="7" r="5"/>
<path d="m11 11 3.5 3.5"/></svg>Search<kbd aria-hidden="true">/</kbd>`;
button.addEventListener("click", show);
const tools=document.querySelector(".page-tools") ?? document.querySelector(".site-tree");
tools?.prepend(button);
});
