<?xml version="1.0" encoding="utf-8"?>
{% set base = site_url or "" %}
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ feeds.identifier(view, "feed").urn }}</id>
<title>{{ game }}</title>
<updated>{{ feeds.stamp(happenings[0].at) }}</updated>
<author><name>{{ game }}</name></author>
<generator>{{ signature }}</generator>
<link rel="self" type="application/atom+xml" href="{{ base }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ base }}index.html"/>
{% for each in happenings[:50] %}
<entry>
<id>{{ feeds.identifier(view, each.key).urn }}</id>
<title>{{ site_words.headline(each) }}</title>
<updated>{{ feeds.stamp(each.at) }}</updated>
<link rel="alternate" type="text/html" href="{{ base }}{{ each.page }}"/>
<content type="text">{{ site_words.gist(each, view) }}</content>
</entry>
{% endfor %}
</feed>
