from django.urls import URLPattern

site_wide: list[URLPattern] = []
