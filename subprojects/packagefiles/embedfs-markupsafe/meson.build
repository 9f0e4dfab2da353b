project('embedfs-markupsafe')

python_path = meson.current_source_dir() / 'src'
