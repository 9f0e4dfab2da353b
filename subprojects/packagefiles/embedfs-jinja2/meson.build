project('embedfs-jinja2')

python_path = meson.current_source_dir() / 'src'
